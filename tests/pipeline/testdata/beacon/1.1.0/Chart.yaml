apiVersion: v2
name: beacon
description: Runs the operator that keeps beacons flashing.
version: 1.1.0
appVersion: 1.1.0
