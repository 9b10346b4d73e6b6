apiVersion: v2
name: telark-crds
description: Telark's CRDs. They are kept on uninstall, and with them every plan and all history.
type: application
version: 0.1.0
appVersion: 0.1.0
