"""The phone page and the HTTP interface. They see the table only through its views and its inbox."""
