"""From a scene to a request. Everything here is pure: values in, values out."""
