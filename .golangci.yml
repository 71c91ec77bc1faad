version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, intrange, misspell, nolintlint, unconvert, unparam, usestdlibvars]
  exclusions:
    rules:
      # The runtime's primitives are declarations for the translator; their Go bodies never run.
      - path: native/rt/
        linters: [unparam, intrange]
formatters:
  enable: [gofmt]
