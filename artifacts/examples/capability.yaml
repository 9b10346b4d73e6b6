# Needs the chart value capabilities.enabled.
apiVersion: naftiko.io/v1alpha3
kind: Capability
metadata:
  name: opening-hours
spec:
  ikanos: 1.0.0-alpha4
  info:
    display: Opening hours
    description: Says when the shop is open
    labels: {naftiko.io/tier: dev}
  capability:
    exposes:
      - type: rest
        address: 0.0.0.0
        port: 8080
        namespace: hours
        resources:
          today:
            path: /today
            operations:
              get-today:
                method: GET
                outputParameters:
                  - {name: hours, type: string, value: 9 to 18}
      - type: control
        address: 0.0.0.0
        port: 9464
