# No releases from Friday 16:00 to Monday 08:00, Berlin time.
apiVersion: telark.io/v1beta1
kind: ProtectionPlan
metadata:
  name: weekends
  namespace: telark
spec:
  scope:
    type: namespaces
    namespaces: [billing]
  policies:
    - templateID: block-all
  mode: enforce
  timeMode: recurring
  recurrence:
    timeZone: Europe/Berlin
    windows:
      - {cron: "0 16 * * FRI", duration: 64h}
