package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

// Calls counts calls in the code, and as they were executed.
type Calls struct {
	InCode   int64 `json:"in_code"`
	Executed int64 `json:"executed"`
}

// Census describes the collection calls of one module, and of a run of it.
type Census struct {
	Generic Calls `json:"generic"`
	Helper  Calls `json:"helper"`
	// Eligible counts the generic calls that are eligible and ran on ordinary arguments.
	Eligible int `json:"eligible"`
	// Missed lists those of them that are in a loop. Opportunities lists the calls
	// that are not eligible, but whose receivers were always of one type.
	Missed        []corpus.Site `json:"-"`
	Opportunities []corpus.Site `json:"opportunities,omitempty"`

	// Ineligible counts the other generic calls that ran on ordinary arguments.
	Ineligible int `json:"ineligible"`

	missed        map[*mir.Instr]bool
	contradiction string
}

// TakeCensus counts the calls of a valid module.
func TakeCensus(m *mir.Module, profile *interp.Profile) Census { return takeCensus(m, profile, true) }

// takeCensus leaves out, unless complete, all that Missed does not need.
func takeCensus(m *mir.Module, profile *interp.Profile, complete bool) Census {
	census := Census{missed: map[*mir.Instr]bool{}}
	shadowed := map[string]bool{}
	for _, f := range m.Functions {
		if complete && mir.HelperNamed(f.Name) != nil {
			shadowed[f.Name] = true
		}
	}
	for position, f := range m.Functions {
		var search *originSearch
		for b, block := range f.Blocks {
			for i, in := range block.Instrs {
				if in.Op != mir.OpMethod && (!complete || in.Op != mir.OpCall) {
					continue
				}
				site := profile.Functions[position].At(b, i)
				if in.Op == mir.OpCall {
					if mir.HelperNamed(in.Name) != nil && !shadowed[in.Name] {
						census.Helper.add(site.Runs)
					}
					continue
				}
				if site.Collection > 0 || site.Runs == 0 && HasHelper(in) {
					census.Generic.add(site.Collection)
				}
				if site.Ordinary == 0 {
					continue
				}
				if search == nil {
					search = newOriginSearch(f)
				}
				census.classify(search, b, in, site)
			}
		}
	}
	byRuns := func(a, b corpus.Site) int { return cmp.Compare(b.Runs, a.Runs) }
	slices.SortStableFunc(census.Missed, byRuns)
	slices.SortStableFunc(census.Opportunities, byRuns)
	return census
}

func (c *Calls) add(runs int64) { c.InCode, c.Executed = c.InCode+1, c.Executed+runs }

// helperAccess is what a method of that name does to an array or a map, if it has a hot helper.
func helperAccess(method string) mir.Access {
	return cmp.Or(mir.MethodAccess(mir.TypeArray, method), mir.MethodAccess(mir.TypeMap, method))
}

// HasHelper reports whether in is a method call that a hot helper could stand for, on an array or a map.
func HasHelper(in *mir.Instr) bool {
	access := helperAccess(in.Name)
	extra := len(in.Args) - 1 - access.Arity()
	return in.Op == mir.OpMethod && access != mir.NoAccess && (extra == 0 || extra == 1)
}

// classify files a call that ran on ordinary arguments.
func (c *Census) classify(search *originSearch, block int, in *mir.Instr, ran interp.Site) {
	f := search.Func
	seen, alwaysOne := ran.Receivers.Only()
	site := corpus.Site{
		Function: f.Name, Block: f.BlockID(f.Blocks[block].Label), Box: f.ValueID(in.Args[0]), Method: in.Name,
		Receiver: seen.String(), Runs: ran.Ordinary,
	}
	if f.FromSource {
		site.Source, site.Variable = in.Source().String(), f.Variable(search.defs[in.Args[0]].Instr, in.Args[0])
	}
	for _, t := range [...]mir.Type{mir.TypeArray, mir.TypeMap} {
		if !search.comesOnlyFrom(in.Args[0], t) {
			continue
		}
		if ran.Receivers != t.Set() {
			c.contradiction = fmt.Sprintf("%s was traced to a newbox of an %s, but its receiver was %s", site, t, ran.Receivers)
		}
		c.Eligible++
		if search.inLoop(block) {
			c.Missed, c.missed[in] = append(c.Missed, site), true
		}
		return
	}
	c.Ineligible++
	if alwaysOne {
		c.Opportunities = append(c.Opportunities, site)
	}
}

func (r *Result) checkHot() {
	census := takeCensus(r.After, r.AfterProfile, false)
	census.Missed = append(census.Missed, r.hiddenCalls(&census)...)
	if census.contradiction != "" {
		r.Inconclusive = census.contradiction
	} else if len(census.Missed) > 0 {
		calls := "calls in loops are"
		if len(census.Missed) == 1 {
			calls = "call in a loop is"
		}
		r.report(Missed, "%d eligible collection %s still generic", len(census.Missed), calls).Sites = census.Missed
	}
}

func missedRuns(sites []corpus.Site) (runs int64) {
	for _, site := range sites {
		runs += site.Runs
	}
	return runs
}
