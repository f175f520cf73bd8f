import pytest

YEAR_2021 = 1609459200_000000
RIS = (
    "TY  - JOUR\nAU  - Doe, J\nAU  - Roe, R\nT1  - Ferry timetables\nPY  - 2021/03/04/\n"
    "AB\xa0 -\xa0We compare\nisland ferries.\nER  - \n\n"
)
PUBMED = (
    "PMID- 7\nOWN - NLM\nDP  - 2021 Mar-Apr\nTI  - Ferry timetables\nAB  - We compare\n"
    "      island ferries.\nFAU - Doe, Jane\nAU  - Doe, J\nAU  - Roe, R\n\n"
)
SCIENCE = (
    "PT J\nAU Doe, J\n   Roe, R\nTI Ferry\n   timetables\nAB We compare island ferries.\n"
    "PY 2021\nDA 2024-03-04\nUT WOS:7\nER\n\n"
)
EXPORTS = {
    "RIS": f"Provider: A library\n\n{RIS * 2}",
    "PubMed": PUBMED * 2,
    "Web of Science": f"FN Clarivate Analytics Web of Science\nVR 1.0\n{SCIENCE * 2}EF",
}


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize("name", EXPORTS)
def test_a_literature_search_is_split_into_papers(read, tmp_path, name, copies):
    path = tmp_path / "search 2024.txt"
    path.write_bytes(f"\ufeff{EXPORTS[name]}\n".replace("\n", "\r\n").encode() * copies)
    paper = (YEAR_2021, "Ferry timetables", "We compare island ferries.", "Doe, J; Roe, R")
    assert [(p.time, p.title, p.text, p.author) for p in read(path)] == [paper] * 2 * copies


def test_a_paper_without_a_year_is_skipped_and_a_cut_one_is_kept(read):
    skipped, post = read(RIS.replace("PY", "VL") + RIS.partition("\nisland")[0])
    assert (skipped.row, skipped.reason, post.row, post.text) == (1, "no time", 10, "We compare")
