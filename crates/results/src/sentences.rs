//! Example sentences, with the names and links of their records.

use medphrase_features::{Quote, QuoteSources, Quoter};
use medphrase_work::Result;
use serde::Serialize;

use crate::products::Products;

/// A sentence that holds a phrase.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sentence {
    /// Its record.
    pub id: String,
    /// That record's year.
    pub year: Option<u16>,
    /// That record's page in PubMed, if it has a PMID.
    pub link: Option<String>,
    /// The whole sentence.
    pub text: String,
    /// The bytes of `text` that are the phrase.
    pub span: std::ops::Range<usize>,
}

/// A few sentences for each of some candidates, from different records as far as it has them.
pub(crate) fn sentences(
    products: Products,
    quoter: Quoter,
    sources: &[QuoteSources],
) -> Result<Vec<Vec<Sentence>>> {
    let sentence = |quote: Quote| {
        let record = quote.record;
        Sentence {
            id: products.record_id(quote.segment, &record),
            year: (record.year > 0).then_some(record.year),
            link: (record.version > 0)
                .then(|| format!("https://pubmed.ncbi.nlm.nih.gov/{}/", record.id)),
            text: quote.text,
            span: quote.span,
        }
    };
    let lists = quoter.quotes(sources)?.into_iter();
    Ok(lists
        .map(|quotes| quotes.into_iter().map(sentence).collect())
        .collect())
}
