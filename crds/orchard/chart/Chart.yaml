apiVersion: v2
name: orchard
description: A sample operator that tends groves of trees and schedules their harvests.
type: application
version: 1.0.0
appVersion: 1.0.0
