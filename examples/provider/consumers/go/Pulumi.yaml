name: consumer
runtime: go
