"""Builds folders, archives and workbooks for tests."""

import io
import zipfile

import openpyxl
import xlwt


def make_tree(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def zip_bytes(files, encoding=None):
    """With `encoding`, names are stored in it and not flagged as UTF-8, as Windows and macOS store them."""

    class Unflagged(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits & ~0x800

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(Unflagged(name) if encoding else name, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def workbook_bytes(rows, adjust=lambda sheet: None):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    adjust(workbook.active)
    workbook.save(content)
    return content.getvalue()


def old_workbook_bytes(rows):
    workbook, content = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Sheet1")
    for row, cells in enumerate(rows):
        for column, value in enumerate(cells):
            sheet.write(
                row, column, value, xlwt.easyxf(num_format_str="M/D/YY h:mm" if hasattr(value, "year") else None)
            )
    workbook.save(content)
    return content.getvalue()
