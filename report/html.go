package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"slices"
	"sync"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/explain"
)

//go:embed page.html
var pageSource string

var pages = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(pageSource)) })

func render[T any](name string, data T) []byte {
	var page bytes.Buffer
	err := pages().ExecuteTemplate(&page, name, data)
	if err != nil {
		panic(err) // the template is part of the program
	}
	return []byte(Printable(page.String()))
}

type findingView struct {
	*corpus.Finding
	Number  int
	Title   string
	Facts   []fact
	Columns []column
	Traces  []explain.Trace
	Graphs  []*drawing
}

func markTrace(marked map[int64]bool, trace explain.Trace) {
	for _, path := range trace.Paths {
		for _, id := range path.Values {
			marked[id] = true
		}
	}
}

func viewFinding(f *corpus.Finding, number int) findingView {
	view := findingView{Finding: f, Number: number, Title: Title(f), Columns: columns(f)}
	view.Facts = slices.DeleteFunc(facts(f, false), func(told fact) bool { return told.Label == "source" }) // that has a column
	drawn, marked := f.Before, map[string]map[int64]bool{}
	if len(f.Sites) > 0 && f.After != nil {
		drawn, view.Traces = f.After, explain.Sites(f.After, f.Sites[:min(len(f.Sites), shownSites)])
	}
	for _, trace := range view.Traces {
		if marked[trace.Function] == nil {
			marked[trace.Function] = map[int64]bool{}
		}
		markTrace(marked[trace.Function], trace)
	}
	if drawn != nil && drawn.Size() <= mostDrawn {
		for _, function := range drawn.Functions {
			view.Graphs = append(view.Graphs, draw(function, marked[function.Name]))
		}
	}
	return view
}

// The chart of ratios has a logarithmic axis, as they span orders of magnitude.
const (
	chartLeft, chartWidth = 190, 560
	chartRow              = 24
)

type chart struct {
	Height float64
	Ticks  []mark
	Bars   []mark
}

type mark struct {
	X, Y, Low, High float64
	Label, Value    string
}

func chartOf(rows []Row) *chart {
	if len(rows) == 0 {
		return nil
	}
	least, most := 10.0, 1500.0
	for _, row := range rows {
		least, most = min(least, max(row.Low, 0.1)), max(most, row.High)
	}
	x := func(percent float64) float64 {
		return math.Round(chartLeft + chartWidth*math.Log(max(percent, least)/least)/math.Log(most/least))
	}
	c := &chart{Height: float64(len(rows)+1) * chartRow}
	for _, tier := range append([]float64{25, 50}, Tiers...) {
		c.Ticks = append(c.Ticks, mark{X: x(tier), Label: fmt.Sprintf("%.0f%%", tier)})
	}
	for i, row := range rows {
		c.Bars = append(c.Bars, mark{x(row.Percent), float64(i+1)*chartRow + 8, x(row.Low), x(row.High), row.Name + ", " + row.Engine, fmt.Sprintf("%.0f%%", row.Percent)})
	}
	return c
}

// HTML returns the report as one page that needs no other file.
func (r *Report) HTML() []byte {
	var findings []findingView
	for i, f := range r.Findings {
		findings = append(findings, viewFinding(f, i+1))
	}
	return render("report", struct {
		*Report
		Tables [][][]string
		Chart  *chart
		Views  []findingView
	}{r, r.tables(), chartOf(r.Cases), findings})
}

// ExplanationHTML returns an explanation as one page, with each function's graph. The
// given traces are highlighted, or else all; pointing at a call highlights its own.
func ExplanationHTML(title string, e *explain.Explanation, highlighted []explain.Trace) []byte {
	type functionView struct {
		*explain.Function
		Graph *drawing
	}
	var views []functionView
	for _, f := range e.Functions {
		traces, marked := slices.Clone(highlighted), map[int64]bool{}
		for _, call := range f.Calls {
			if len(highlighted) == 0 {
				traces = append(traces, call.Trace)
			}
		}
		for _, trace := range traces {
			if trace.Function == f.Name {
				markTrace(marked, trace)
			}
		}
		views = append(views, functionView{f, draw(f.Code, marked)})
	}
	return render("explanation", struct {
		Title     string
		Traces    []explain.Trace
		Functions []functionView
	}{title, highlighted, views})
}
