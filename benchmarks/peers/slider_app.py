"""The usual dashboard: a Streamlit slider, with scikit-learn on each change."""

import sys

import pandas as pd
import streamlit as st
from sklearn import metrics

frame = st.cache_resource(pd.read_csv)(sys.argv[1])
threshold = st.slider("Threshold", 0.0, 1.0, 0.5)
flagged = frame.score >= threshold
report = metrics.classification_report(frame.y_true, flagged, output_dict=True)
st.table(metrics.confusion_matrix(frame.y_true, flagged))
st.text(f"At {threshold:.2f}, recall is {report['1']['recall']:.1%}")
