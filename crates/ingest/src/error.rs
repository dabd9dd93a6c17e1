use std::path::PathBuf;

use medphrase_text::SourceError;

/// Why a file could not be ingested.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Store(#[from] medphrase_store::Error),
    #[error("{}, line {line}, column {column}: {fault}", path.display())]
    Xml { path: PathBuf, line: u64, column: u64, fault: XmlFault },
    #[error(
        "{} is not MEDLINE XML; for plain text with a document a line, end the name in .txt or .txt.gz",
        path.display()
    )]
    UnknownFormat { path: PathBuf },
    #[error("{} is in PubMed's tagged format, which cannot be read; export the records as XML", path.display())]
    TaggedText { path: PathBuf },
}

/// What is wrong at one place in an XML file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum XmlFault {
    #[error("the XML is not well formed: {0}")]
    Malformed(#[from] quick_xml::Error),
    #[error("this is not UTF-8 text; save the file as UTF-8")]
    NotText,
    #[error("the file ends before its elements are closed, so it was cut short; download it again")]
    Unclosed,
    #[error("the file holds no PubmedArticleSet or MedlineCitationSet")]
    NoRoot,
    #[error("found <{0}> where MEDLINE records should be")]
    NotMedline(String),
    #[error("there is text outside any record")]
    StrayText,
    #[error("a second XML document begins before the first is closed, so the first was cut short")]
    SecondDeclaration,
    #[error("`&{0};` is not an entity that XML defines; a plain `&` must be written `&amp;`")]
    UnknownEntity(String),
    #[error("the record that ends here has no PMID")]
    NoPmid,
    #[error("`{0}` is not a valid PMID or version")]
    BadNumber(String),
    #[error("elements nest deeper than the limit of {0}")]
    TooDeep(usize),
    #[error("a record exceeds the limit of {0} MiB")]
    TooLarge(u64),
}
