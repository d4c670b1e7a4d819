name: consumer
runtime: nodejs
