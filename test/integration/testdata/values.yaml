app:
  crdGuard:
    extraAllowedUsers: [backup]
