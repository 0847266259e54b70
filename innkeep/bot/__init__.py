"""The application: it joins the adapters to core."""
