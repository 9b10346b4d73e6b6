package render

// The columns that the tests of the formats read.
const ColWho, ColDetail = colWho, colDetail
