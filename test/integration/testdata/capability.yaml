# Comments, order, spacing and   ü  must all reach the engine.
info: {display: Stock levels, labels: {naftiko.io/tier: premium}}
novel: [yes, 010, ~]
capability:
  exposes:
    - {type: control, port: 9464}
    - {type: rest, port: 80, tags: [public]}
    - {type: rest, port: 8081}
  consumes:
    - {namespace: warehouse, type: http}
    - {import: prices, from: ./apis/prices.yaml}
binds:
  - {namespace: warehouse, location: "file:///./vault/tokens.yaml"}
  - {namespace: prices, location: "file:///./vault/tokens.yaml"}
