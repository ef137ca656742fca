"""The pages, rendered on the server."""

import pkgutil
from importlib import import_module

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
for found in pkgutil.iter_modules(__path__):
    if pages := getattr(import_module(f"{__name__}.{found.name}"), "router", None):
        router.include_router(pages)
