apiVersion: hard.test/v1
kind: Engine
metadata: {generateName: engine-}
spec: {fuel: petrol, source: null}
