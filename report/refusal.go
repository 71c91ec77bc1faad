package report

import "fmt"

// Refusal says that a runner or an optimizer turns down most programs. That is
// a matter of settings, and not a bug for each program.
type Refusal struct {
	// By is "runner" or "optimizer".
	By string `json:"by"`
	// Refused counts the programs of a Sample that it turned down.
	Refused int `json:"refused"`
	Sample  int `json:"sample"`
	// Message is what it said about the first.
	Message string `json:"message"`
	// OfFiles is set if the programs are the user's own.
	OfFiles bool `json:"of_files,omitempty"`
	// Preset names a preset whose programs it takes, if there is one.
	Preset string `json:"preset,omitempty"`
}

func (r *Refusal) String() string {
	return fmt.Sprintf("the %s refuses %d of %d programs, saying %q", r.By, r.Refused, r.Sample, r.Message)
}

// Advice says what to do about the refusal.
func (r *Refusal) Advice() string {
	if r.OfFiles {
		return "run the " + r.By + " on one of the files by hand, and see that its command line is right"
	}
	if r.Preset == "" {
		return "no preset helps; turn off what it refuses with --features, which prepcheck gen --help lists"
	}
	return fmt.Sprintf("use --preset %s, whose programs it takes, and add no --features that it refuses", r.Preset)
}
