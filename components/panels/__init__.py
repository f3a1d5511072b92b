"""The dashboard. Panels only lay things out, and nothing else imports Streamlit."""
