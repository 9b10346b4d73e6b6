apiVersion: v2
name: telark
description: Change freezes that live in Git, that a second person approves, and that the cluster enforces.
type: application
kubeVersion: ">=1.33.0-0"
version: 0.2.0
appVersion: 0.2.0
