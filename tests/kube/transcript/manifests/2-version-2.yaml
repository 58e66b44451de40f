spec:
  template:
    spec:
      containers:
      - {name: api, image: "api:2"}
      - {name: log-shipper, image: "log-shipper:1"}
