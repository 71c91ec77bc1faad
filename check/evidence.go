package check

// Ground is what speaks for a changed function.
type Ground string

// The grounds.
const (
	Proved      Ground = "proved"      // it does the same on all inputs
	Same        Ground = "the same"    // only code that cannot matter is changed
	Run         Ground = "run"         // the program ran all its changed code
	Tried       Ground = "tried"       // the rest ran when it was tried
	Unreachable Ground = "unreachable" // no run of the whole program reaches the rest
	Differs     Ground = "different"   // some input tells the two apart
	Untested    Ground = "untested"    // nothing does, so the program is no pass
)

// Grounds lists them, the best first.
var Grounds = []Ground{Proved, Same, Run, Tried, Unreachable, Differs, Untested}

// Evidence is what is known of one changed function.
type Evidence struct {
	Function string `json:"name"`
	Ground   Ground `json:"evidence"`
	// Changed counts the instructions of both sides whose change may matter, and Unreached those of them that never ran.
	Changed   int `json:"changed"`
	Unreached int `json:"unreached"`
	// Tries counts the inputs that it was tried on.
	Tries int `json:"tries,omitempty"`
}
