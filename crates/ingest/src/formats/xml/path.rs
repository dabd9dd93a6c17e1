//! Which elements matter. They are matched by path, since names such as `PMID` recur in other places.

use crate::Annotation;

/// An element whose text is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Pmid,
    DeletedPmid,
    Title,
    BookTitle,
    Section,
    Date,
    Annotation(Annotation),
}

/// An open element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Set,
    Deletions,
    /// `PubmedArticle` or `PubmedBookArticle`.
    Wrapper,
    /// `MedlineCitation` or `BookDocument`.
    Citation,
    /// `Article` or `Book`.
    Work,
    Journal,
    JournalIssue,
    PubDate,
    Abstract,
    OtherAbstract,
    /// A list of annotations, or an item of one.
    List,
    Field(Field),
    /// Markup inside a field.
    Inline,
    Bold,
    Math,
    Ignored,
}

impl Element {
    /// The element called `name` under `parent`, or `None` if only records may stand there.
    pub fn child(parent: Option<Self>, name: &str) -> Option<Self> {
        use Element::*;
        let annotation = |kind| Field(self::Field::Annotation(kind));
        Some(match (parent, name) {
            (Some(Ignored), _) => Ignored,
            (None, "PubmedArticleSet" | "MedlineCitationSet" | "PubmedBookArticleSet") => Set,
            (None | Some(Set), "PubmedArticle" | "PubmedBookArticle") => Wrapper,
            (None | Some(Set | Wrapper), "MedlineCitation" | "BookDocument") => Citation,
            (Some(Set), "DeleteCitation" | "DeleteDocument") => Deletions,
            (None | Some(Set), _) => return None,
            (Some(Deletions), "PMID") => Field(self::Field::DeletedPmid),
            (Some(Citation), "PMID") => Field(self::Field::Pmid),
            (Some(Citation), "Article" | "Book") => Work,
            (Some(Citation | Work), "ArticleTitle") => Field(self::Field::Title),
            (Some(Citation | Work), "Abstract") => Abstract,
            (Some(Citation), "OtherAbstract") => OtherAbstract,
            (Some(Abstract | OtherAbstract), "AbstractText") => Field(self::Field::Section),
            (Some(Work), "BookTitle") => Field(self::Field::BookTitle),
            (Some(Work), "Journal") => Journal,
            (Some(Journal), "Title") => annotation(Annotation::Journal),
            (Some(Journal), "JournalIssue") => JournalIssue,
            (Some(JournalIssue | Work), "PubDate") => PubDate,
            (Some(PubDate), "Year" | "MedlineDate") => Field(self::Field::Date),
            (Some(Citation), "MeshHeadingList" | "ChemicalList" | "KeywordList") => List,
            (Some(Work), "PublicationTypeList") | (Some(List), "MeshHeading" | "Chemical") => List,
            (Some(List), "DescriptorName") => annotation(Annotation::Heading),
            (Some(List), "NameOfSubstance") => annotation(Annotation::Chemical),
            (Some(List), "Keyword") => annotation(Annotation::Keyword),
            (Some(List | Citation), "PublicationType") => annotation(Annotation::PublicationType),
            (Some(Math), _) => Math,
            (Some(Field(_) | Inline | Bold), "b") => Bold,
            (Some(Field(_) | Inline | Bold), _) if name == "math" || name.ends_with(":math") => Math,
            (Some(Field(_) | Inline | Bold), _) => Inline,
            _ => Ignored,
        })
    }

    pub fn holds_text(self) -> bool {
        matches!(self, Self::Field(_) | Self::Inline | Self::Bold | Self::Math)
    }
}
