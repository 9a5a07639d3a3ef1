<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented paper in GROBID's format. Its authors, references and results do not exist. -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc>
<titleStmt><title>Tailwind: sparse attention for kite tracking (an invented paper)</title></titleStmt>
<sourceDesc><biblStruct><analytic><author><persName><forename>Tam</forename><surname>Tamarind</surname></persName></author><author><persName><forename>Uma</forename><surname>Umber</surname></persName></author></analytic><monogr><imprint><date when="2023"/></imprint></monogr></biblStruct></sourceDesc>
</fileDesc><profileDesc><abstract><p>This invented paper presents Tailwind, a kite tracker that joins sparse attention over the wind with a model of the tether.</p></abstract></profileDesc></teiHeader>
<text><body>
<div><head n="1">Introduction</head>
<p>Kites are small, fast and alike, which makes them hard to follow in video <ref type="bibr" target="#b1">[2]</ref>. Early trackers relied on colour or on simple motion <ref type="bibr" target="#b2">[3]</ref><ref type="bibr" target="#b3">[4]</ref>, and lose a kite whenever two of them cross.</p>
<p>In this paper we present Tailwind, which tracks a kite by attending to the wind around it. Our design is inspired by Lantern <ref type="bibr" target="#b0">[1]</ref>, which showed that sparse attention over a weather grid is enough to predict local flow. We extend the tether model of <ref type="bibr" target="#b4">[5]</ref> so that the string limits where the tracker looks.</p>
</div>
<div><head n="2">Related Work</head>
<p>Many flying things have been tracked, including birds <ref type="bibr" target="#b11">[12]</ref> and balloons <ref type="bibr" target="#b10">[11]</ref>. Dense attention <ref type="bibr" target="#b7">[8]</ref> suits short clips, but its cost grows with the square of their length. Recent work reads gusts from flags <ref type="bibr" target="#b8">[9]</ref>.</p>
</div>
<div><head n="3">Wind-Aware Attention</head>
<p>We build on Lantern <ref type="bibr" target="#b0">[1]</ref> and replace its fixed grid with one that moves with the kite. Unlike Lantern, our grid is updated at every frame.</p>
<p>Following <ref type="bibr" target="#b4">[5]</ref>, we treat the string as a chain of stiff links. The drag on each link is the textbook one <ref type="bibr" target="#b9">[10]</ref>.</p>
</div>
<div><head n="4">Experiments</head>
<p>We train on the SkyReel benchmark <ref type="bibr" target="#b5">[6]</ref> with a standard optimiser <ref type="bibr" target="#b6">[7]</ref>. Tailwind loses fewer kites than Lantern <ref type="bibr" target="#b0">[1]</ref>, and far fewer than the older baselines <ref type="bibr" target="#b2">[3]</ref><ref type="bibr" target="#b10">[11]</ref>.</p>
</div>
<div><head n="5">Conclusion</head>
<p>A tracker that knows about wind and string keeps hold of a kite. Nothing in this paper is real.</p>
</div>
</body><back><div type="references"><listBibl>
<biblStruct xml:id="b0"><analytic><title>Lantern: sparse attention over weather grids</title><author><persName><forename>Ada</forename><surname>Alder</surname></persName></author><author><persName><forename>Bo</forename><surname>Basalt</surname></persName></author></analytic><monogr><title>Journal of Invented Results</title><imprint><date when="2019"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b1"><analytic><title>A survey of kite tracking</title><author><persName><forename>Cy</forename><surname>Cedar</surname></persName></author></analytic><monogr><title>Invented Reviews</title><imprint><date when="2012"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b2"><analytic><title>Following kites with particle filters</title><author><persName><forename>Di</forename><surname>Dolomite</surname></persName></author><author><persName><forename>Ed</forename><surname>Elm</surname></persName></author></analytic><monogr><title>Journal of Invented Results</title><imprint><date when="2009"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b3"><analytic><title>Colour histograms for things that fly</title><author><persName><forename>Fay</forename><surname>Feldspar</surname></persName></author></analytic><monogr><title>Workshop on Imaginary Vision</title><imprint><date when="2007"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b4"><monogr><title>Tether models for objects on a string</title><author><persName><forename>Gus</forename><surname>Ginkgo</surname></persName></author><author><persName><forename>Hal</forename><surname>Hornbeam</surname></persName></author><author><persName><forename>Ida</forename><surname>Ironwood</surname></persName></author><imprint><date when="2020"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b5"><analytic><title>SkyReel: a benchmark of ten thousand kites</title><author><persName><forename>Jo</forename><surname>Jasper</surname></persName></author><author><persName><forename>Kit</forename><surname>Kauri</surname></persName></author></analytic><monogr><title>Workshop on Imaginary Vision</title><imprint><date when="2018"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b6"><analytic><title>An optimiser that never overshoots</title><author><persName><forename>Lee</forename><surname>Larch</surname></persName></author></analytic><monogr><title>Journal of Invented Results</title><imprint><date when="2015"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b7"><analytic><title>Dense attention for short videos</title><author><persName><forename>Mo</forename><surname>Maple</surname></persName></author><author><persName><forename>Nia</forename><surname>Nickel</surname></persName></author></analytic><monogr><title>Conference on Made-up Methods</title><imprint><date when="2017"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b8"><analytic><title>Gust prediction from flag motion</title><author><persName><forename>Oz</forename><surname>Olivine</surname></persName></author><author><persName><forename>Ada</forename><surname>Alder</surname></persName></author></analytic><monogr><title>Conference on Made-up Methods</title><imprint><date when="2021"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b9"><monogr><title>The physics of wind and string</title><author><persName><forename>Pia</forename><surname>Pumice</surname></persName></author><imprint><date when="1994"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b10"><analytic><title>Recurrent trackers for balloons</title><author><persName><forename>Quin</forename><surname>Quartz</surname></persName></author><author><persName><forename>Ro</forename><surname>Rowan</surname></persName></author></analytic><monogr><title>Conference on Made-up Methods</title><imprint><date when="2016"/></imprint></monogr></biblStruct>
<biblStruct xml:id="b11"><analytic><title>Counting birds from the ground</title><author><persName><forename>Sal</forename><surname>Slate</surname></persName></author></analytic><monogr><title>Invented Reviews</title><imprint><date when="2014"/></imprint></monogr></biblStruct>
</listBibl></div></back></text>
</TEI>
