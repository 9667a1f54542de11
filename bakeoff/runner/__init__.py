"""Makes, resumes and regrades runs."""
