<?xml version="1.0"?>
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version="2">1</PMID><Article>
<Journal><Title>Heron</Title><JournalIssue><PubDate><MedlineDate>1999 May</MedlineDate></PubDate></JournalIssue></Journal>
<ArticleTitle>[&#x3b2;-cells <b>a</b> <b>é</b> (author's transl)].</ArticleTitle>
<Abstract><AbstractText>E. coli &amp; D<sub>3</sub> <mml:math><mi>x</mi></mml:math> grew. (ABSTRACT TRUNCATED AT 250 WORDS)</AbstractText>
<AbstractText><![CDATA[Copyright © 2018 Egret. All rights reserved.]]></AbstractText></Abstract></Article>
<OtherAbstract Language="ger"/><MeshHeadingList><MeshHeading><DescriptorName>Rats</DescriptorName></MeshHeading></MeshHeadingList>
</MedlineCitation></PubmedArticle><DeleteCitation><PMID>2</PMID></DeleteCitation></PubmedArticleSet>
