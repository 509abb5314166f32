# `echo` returns the prompt, so this runs offline. Put your own model in its place.
providers: [echo]
prompts: ["{{summary}}"]
defaultTest:
  vars:
    document: |
      Noor: The lease on the warehouse ends on October twenty-third.
      Ivo: The freight lift was stuck for fifty minutes.
  assert:
    - type: python
      value: file://promptfoo_assertion.py
tests:
  - description: passes
    vars: { summary: The warehouse lease ends on October 23. }
  - description: fails, as the source says fifty
    vars: { summary: The freight lift was stuck for 15 minutes. }
  - description: fails, as the lease ends and does not begin
    vars: { summary: The warehouse lease begins on October 23. }
