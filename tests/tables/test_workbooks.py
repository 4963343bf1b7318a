"""xlsx, xls and ods, as their owners see them."""

import datetime
import zipfile

import openpyxl
import pytest
import xlwt

import dialogue_pipeline as dp
from dialogue_pipeline.tables.formats.number_formats import shown
from tests.asking import agent_for, found, saved
from tests.conftest import run

INNS = [["Name", "Area", "Price"], ["Ash", "north", 50], ["Box", "south", 1.299], ["Cob", "north", 899]]


def xlsx(folder, edit=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def rows_of(source):
    return dp.load_domain(source).database.plain_rows()


def test_the_one_sheet_that_is_a_table_is_read(tmp_path, caplog):
    legend = [["Field", "Meaning"], ["Area", "part of town"], ["Price", "per night"]]
    book = xlsx(tmp_path, Cover=[["Our inns"]], About=legend, Inns=INNS)
    assert dp.load_domain(book).ontology.noun == "inn" and '"Inns" was read, and not "About"' in caplog.text
    assert found(agent_for(book), "under 2") == ["box"]  # a stored number is never in doubt


def test_of_several_tables_one_must_be_chosen(tmp_path, refused, capsys):
    book = xlsx(tmp_path, North=INNS, South=[*INNS, ["Den", "south", 7]])
    assert '"North" and "South". Choose one with sheet' in refused(f"train --dry-run --data {book}")
    assert 'no "West", but "North" and "South"' in refused(f"train --dry-run --data {book} --sheet West")
    run(f"train --dry-run --data {book} --sheet south")
    assert "4 rows" in capsys.readouterr().out
    assert len(rows_of(saved(tmp_path, "table: book.xlsx\nsheet: North", "domain.yaml"))) == 3


def test_merged_cells_and_headings(tmp_path):
    def merge(book):
        for cells in "A1:D1", "A2:A3", "B2:B3", "C2:D2", "B4:B5", "C6:D6":
            book.active.merge_cells(cells)

    rows = [["Our inns"], ["Name", "Area", "Price"], [None, None, "Single", "Double"]]
    rows += [["Ash", "north", 40, 60], ["Box", None, 50, 70], ["Cob", "south", 80]]
    assert rows_of(xlsx(tmp_path, merge, Inns=rows))[1:] == [
        {"name": "Box", "area": "north", "price single": "50", "price double": "70"},
        {"name": "Cob", "area": "south", "price single": "80", "price double": "80"},
    ]


def test_a_formula_without_a_value_is_not_passed_over(tmp_path):
    book = xlsx(tmp_path, Inns=[INNS[0], ["Ash", "north", "=2*30"], ["Box", "south", "=3*30"]])
    with pytest.raises(dp.InputError, match=r'book\.xlsx, sheet "Inns": the formula in C2.*spreadsheet program'):
        rows_of(book)


def test_a_stray_cell_far_away_takes_no_memory(tmp_path):
    book = xlsx(tmp_path, lambda book: book.active.cell(1_000_000, 16_000, "x"), Inns=INNS)
    with pytest.raises(dp.InputError, match="as far as row 1,000,000"):
        rows_of(book)


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (94.5, "£#,##0", "£95"),
        (2.675, "0.00", "2.68"),
        (1.5, '0.0" kg"', "1.5 kg"),
        (1234.5, '#,##0.00 "CHF"', "1,234.50 CHF"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (5, "[$USD]\\ 0.##", "USD 5"),
        (-20, "£#,##0;[Red]£#,##0", "-£20"),
        (20, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$20.00"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', 0),
        (0, '£0;-£0;"free"', "free"),
        (0.155, "0%", "16%"),
        (1_200_000, '0.0,,"m"', "1.2m"),
        (3, 'General" nights"', "3 nights"),
        (1632960001, "00000\\ 000000", "01632 960001"),
        (42, "00000", "00042"),
        (1500, "0.00E+00", 1500),
        (1.5, "# ?/?", 1.5),
    ],
)
def test_a_number_is_as_its_format_shows_it(value, form, text):
    assert shown(value, form) == text


SEEN = [
    {"name": "Ash", "area": "north", "price": "£95", "opened": "2020-01-03", "check in": "12:30", "stay": "26:30"},
    {"name": "Cob", "area": "north", "price": "£1,200", "opened": "2020-03-01", "check in": "14:00", "stay": "1:05"},
]
HEADER = ["Name", "Area", "Price", "Opened", "Check in", "Stay", "Owner"]
FORMATS = ["General", "General", "£#,##0", "mm/dd/yy", "h:mm", "[h]:mm", "General"]
STORED = [
    ["Ash", "north", 94.5, datetime.date(2020, 1, 3), datetime.time(12, 30), 26.5 / 24, "XYZZY"],
    ["XYZZY", None, 1, datetime.date(2020, 1, 4), datetime.time(9), 1 / 24, "XYZZY"],
    ["Cob", None, 1200, datetime.date(2020, 3, 1), datetime.time(14), 65 / 60 / 24, "XYZZY"],
]


def as_xlsx(folder):
    def edit(book):
        sheet = book["Inns"]
        for row in sheet.iter_rows(min_row=2):
            for cell, form in zip(row, FORMATS, strict=True):
                cell.number_format = form
        sheet.merge_cells("B2:B4")
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["G"].hidden = True
        book["Secret"].sheet_state = "hidden"

    return xlsx(folder, edit, Inns=[HEADER, *STORED], Secret=INNS)


def as_xls(folder):
    book = xlwt.Workbook()
    sheet, secret = book.add_sheet("Inns"), book.add_sheet("Secret")
    for number, row in enumerate([HEADER, *STORED]):
        for position, (value, form) in enumerate(zip(row, FORMATS, strict=True)):
            secret.write(number, position, "XYZZY")
            if value is not None:
                sheet.write(number, position, value, xlwt.easyxf(num_format_str=form))
    sheet.merge(1, 3, 1, 1)
    sheet.row(2).hidden = sheet.col(6).hidden = secret.visibility = 1
    book.save(folder / "book.xls")
    return folder / "book.xls"


def as_ods(folder):
    def cell(text, attributes=""):
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    def row(name, area, price, day, clock, length, attributes=""):
        typed = cell("1/3/20", f'office:date-value="{day}"') + "".join(
            cell("x", f'office:time-value="PT{time}M00S"') for time in (clock, length)
        )
        rest = '<table:table-cell table:number-columns-repeated="16000"/>'
        cells = f"{cell(name)}{area}{cell(price)}{typed}{cell('XYZZY')}{rest}"
        return f"<table:table-row {attributes}>{cells}</table:table-row>"

    covered = "<table:covered-table-cell/>"
    rows = (
        f"<table:table-row>{''.join(map(cell, HEADER)).replace('Check in', 'Check<text:s/>in')}</table:table-row>"
        + row("Ash", cell("north", 'table:number-rows-spanned="3"'), "£95", "2020-01-03", "12H30", "26H30")
        + row("XYZZY", covered, "£1", "2020-01-04", "09H00", "01H00", 'table:visibility="filter"')
        + row("Cob", covered, "£1,200", "2020-03-01", "14H00", "01H05")
        + '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    )
    columns = '<table:table-column table:number-columns-repeated="6"/><table:table-column table:visibility="collapse"/>'
    hiding = '<style:style style:name="h"><style:table-properties table:display="false"/></style:style>'
    tables = f'<table:table table:name="Inns">{columns}{rows}</table:table>'
    tables += f'<table:table table:name="Secret" table:style-name="h">{rows}</table:table>'
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "style", "table", "text")
    )
    with zipfile.ZipFile(folder / "book.ods", "w") as archive:
        archive.writestr(
            "content.xml", f"<office:document-content {' '.join(spaces)}>{hiding}{tables}</office:document-content>"
        )
    return folder / "book.ods"


@pytest.mark.parametrize("write", [as_xlsx, as_xls, as_ods])
def test_each_kind_of_workbook_gives_what_its_owner_sees(write, tmp_path):
    agent = agent_for(write(tmp_path))
    table = agent.domain.database
    assert [row | {"stay": row["stay"].removeprefix("0")} for row in table.plain_rows()] == SEEN
    assert found(agent, "over 26 hours") == found(agent, "in January 2020") == ["ash"]
