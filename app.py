"""`streamlit run app.py` opens the dashboard, as the `cutline` command does."""

import streamlit as st

from cutline.components.panels.dashboard import dashboard
from cutline.components.panels.server import server_options

app = st.App(dashboard, **server_options())
