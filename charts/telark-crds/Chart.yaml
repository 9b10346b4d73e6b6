apiVersion: v2
name: telark-crds
description: Telark's CRDs. They are kept on uninstall, and with them every plan and all history.
type: application
version: 0.2.0
appVersion: 0.2.0
