package facts

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// visitsPerInstr bounds the work. A module that needs more gets no facts.
const visitsPerInstr = 100

type function struct {
	*mir.Function
	flow    *mir.Flow
	defs    []mir.Def
	values  []Fact
	result  Fact
	callers []*function
	queued  bool
}

type solver struct {
	*Module
	*Dispatch
	reached     []*function
	calls       map[[2]*function]bool
	queue       []*function
	heapChanged bool
	visits      int
}

func newSolver(d *Dispatch) *solver {
	m := &Module{functions: map[*mir.Function]*function{}, sites: map[*mir.Instr]term.Sites{}, escaped: outside}
	return &solver{Module: m, Dispatch: d, calls: map[[2]*function]bool{}, visits: visitsPerInstr * d.Module.Size()}
}

// OfProgram returns the facts of the runs that start in entry, with a command line
// or else with any arguments. It returns nil if they reach code that could call anything.
func OfProgram(d *Dispatch, entry *mir.Function, withCommandLine bool) *Module {
	s := newSolver(d)
	args := slices.Repeat([]Fact{fromOutside}, len(entry.Params))
	s.startsWithAnything = !withCommandLine && len(args) > 0
	if withCommandLine {
		args = []Fact{{mir.Arrays, commandLine}}
		s.storeElement(commandLine, Fact{Types: mir.Strings})
	}
	s.enter(entry, args)
	return s.solve()
}

// OfLibrary returns the facts that hold however the module's functions are called.
func OfLibrary(d *Dispatch) *Module {
	s := newSolver(d)
	s.isOpen = true
	for _, f := range d.Module.Functions {
		s.enter(f, slices.Repeat([]Fact{fromOutside}, len(f.Params)))
	}
	return s.solve()
}

func (s *solver) solve() *Module {
	for len(s.queue) > 0 {
		if s.visits < 0 || s.sawUnknown && !s.isOpen {
			return nil
		}
		f := s.queue[0]
		s.queue, f.queued = s.queue[1:], false
		s.visit(f)
		if len(s.queue) == 0 && s.heapChanged {
			s.heapChanged = false
			for _, reached := range s.reached {
				s.enqueue(reached)
			}
		}
	}
	if s.visits < 0 || s.sawUnknown && !s.isOpen {
		return nil
	}
	s.findWatched()
	return s.Module
}

func (s *solver) enqueue(f *function) {
	if !f.queued {
		s.queue, f.queued = append(s.queue, f), true
	}
}

// grow adds to a fact, and reports whether that changed it.
func grow(fact *Fact, more Fact) bool {
	old := *fact
	*fact = old.or(more)
	return *fact != old
}

// enter passes arguments to a function.
func (s *solver) enter(callee *mir.Function, args []Fact) *function {
	f := s.functions[callee]
	if f == nil {
		flow := mir.NewFlow(callee)
		f = &function{Function: callee, flow: flow, defs: flow.Defs(), values: make([]Fact, callee.NumValues())}
		s.functions[callee] = f
		s.reached = append(s.reached, f)
		s.enqueue(f)
	}
	for i, param := range f.Params {
		arg := Fact{Types: mir.Nulls}
		if i < len(args) {
			arg = args[i]
		}
		if grow(&f.values[param], arg) {
			s.enqueue(f)
		}
	}
	return f
}

func (s *solver) call(caller *function, callee *mir.Function, args []Fact) Fact {
	s.visits--
	f := s.enter(callee, args)
	if !s.calls[[2]*function{caller, f}] {
		s.calls[[2]*function{caller, f}], f.callers = true, append(f.callers, caller)
	}
	return f.result
}

func (s *solver) visit(f *function) {
	var args []Fact
	for _, node := range f.flow.Order {
		for _, in := range f.Blocks[node].Instrs {
			s.visits--
			if s.visits < 0 {
				return
			}
			args = args[:0]
			for _, arg := range in.Args {
				args = append(args, f.values[arg])
			}
			result := s.transfer(f, in, args)
			// Blocks come in an order in which only a phi can have read a value too early.
			if in.Dst != mir.NoValue && grow(&f.values[in.Dst], result) {
				s.enqueue(f)
			}
		}
	}
}

func (s *solver) returns(f *function, value Fact) {
	if s.isOpen {
		s.escape(value.Sites)
	}
	if !grow(&f.result, value) {
		return
	}
	for _, caller := range f.callers {
		s.enqueue(caller)
	}
}

func (s *solver) escape(sites term.Sites) {
	for site := range each(sites &^ s.escaped) {
		s.escaped |= 1 << site
		s.heapChanged = true
		s.escape(s.objects[site].all.Sites)
	}
}

// unknown is the effect of code that nothing is known about.
func (s *solver) unknown(args []Fact) Fact {
	s.sawUnknown = true
	for _, arg := range args {
		s.escape(arg.Sites)
	}
	return fromOutside
}

func (s *solver) allocate(in *mir.Instr, t mir.Type, box string) Fact {
	if s.sites[in] == 0 {
		site := firstSite + len(s.sites)%(numSites-firstSite)
		s.sites[in] = 1 << site
		if t == mir.TypeBox && !slices.Contains(s.objects[site].boxes, box) {
			s.objects[site].boxes = append(s.objects[site].boxes, box)
			s.heapChanged = true
		}
	}
	return Fact{t.Set(), s.sites[in]}
}

// store adds a value to a part of each site's objects.
func (s *solver) store(sites term.Sites, value Fact, add func(*objects) bool) {
	if sites&s.escaped != 0 {
		s.escape(value.Sites)
	}
	for site := range each(sites) {
		grow(&s.objects[site].all, value)
		s.heapChanged = add(&s.objects[site]) || s.heapChanged
	}
}

func (s *solver) storeElement(sites term.Sites, value Fact) {
	s.store(sites, value, func(o *objects) bool { return grow(&o.elements, value) })
}

func (s *solver) storeField(sites term.Sites, name string, value Fact) {
	s.store(sites, value, func(o *objects) bool {
		if o.fields == nil {
			o.fields = map[string]Fact{}
		}
		field := o.fields[name]
		changed := grow(&field, value)
		o.fields[name] = field
		return changed
	})
}
