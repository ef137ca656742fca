"""The pages that let an operator work with no terminal."""

from fastapi import APIRouter

from judge.service.pages import gold, job_pages, operating, people, tasks, uploading

router = APIRouter(include_in_schema=False)
for pages in (uploading, operating, tasks, job_pages, gold, people):
    router.include_router(pages.router)
