apiVersion: hard.test/v1
kind: Engine
metadata: {generateName: engine-}
spec: {fuel: petrol, limit: 99999999999, source: null}
