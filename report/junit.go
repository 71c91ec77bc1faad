package report

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Seconds  float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
	Headline string      `xml:"system-out"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the report as JUnit XML: a failure for each finding, an error
// for whatever was inconclusive, and a test that passes for each part that did.
func (r *Report) JUnit() []byte {
	suite := junitSuite{Name: "prepcheck", Headline: r.Headline(), Failures: len(r.Findings), Errors: len(r.Reasons), Seconds: r.Seconds}
	passed := slices.Clone(r.Stages)
	for _, file := range r.Files {
		passed = append(passed, Stage{Name: file.Path, Verdict: file.Verdict})
	}
	if len(passed) == 0 {
		passed = []Stage{{Name: Count(r.Programs, "program"), Verdict: r.Verdict, Seconds: r.Seconds}}
	}
	for _, stage := range passed {
		if stage.Verdict == Pass {
			suite.Cases = append(suite.Cases, junitCase{Class: suite.Name, Name: stage.Name, Seconds: stage.Seconds})
		}
	}
	for _, f := range r.Findings {
		problem := &junitProblem{string(f.Kind), f.Message, factsText(facts(f, true))}
		suite.Cases = append(suite.Cases, junitCase{Class: suite.Name, Name: strings.TrimSuffix(Title(f)+", in "+f.Origin, ", in "), Failure: problem})
	}
	for _, reason := range r.Reasons {
		suite.Cases = append(suite.Cases, junitCase{Class: suite.Name, Name: reason, Error: &junitProblem{Type: string(Inconclusive), Message: reason}})
	}
	nameApart(suite.Cases)
	suite.Tests = len(suite.Cases)
	encoded, _ := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ") // it holds only strings and numbers
	return []byte(Printable(xml.Header + string(encoded) + "\n"))
}

// nameApart numbers the cases that share a name, as GitLab keeps only the first of those.
func nameApart(cases []junitCase) {
	taken, last := map[string]bool{}, map[string]int{}
	for i := range cases {
		base := Printable(cases[i].Name)
		name := base
		for taken[name] {
			last[base]++
			name = fmt.Sprintf("%s (%d)", base, last[base]+1)
		}
		taken[name], cases[i].Name = true, name
	}
}
