extends: [recommended-strict]
rules:
  info-license: off # the document does not set the project's licence
  info-license-strict: off
  no-invalid-media-type-examples:
    severity: error
    allowAdditionalProperties: true # the schemas say for themselves where they allow none
