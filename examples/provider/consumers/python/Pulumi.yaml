name: consumer
runtime: python
