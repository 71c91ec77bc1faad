package prove

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
)

// The guesses for what the optimized side carries, besides the positions of what the original does.
const (
	staysTheSame = -1
	isItsOwn     = -2
)

// pairLoop executes a loop of the optimized side as the original's next one.
func (x *executor) pairLoop(l *loop, entry edge) {
	e := x.loopEvent(l, enterLoop, entry, nil)
	isStraight := x.frame.depth == 0 && x.idsSurvive && x.straight[x.frame.blockID(l.entries[0])]
	if !x.idsSurvive && x.hasStraight && x.runsStraight(l, entry) {
		return
	}
	if isStraight || !x.loopComesNext(entry.path) {
		if !x.proves(x.trip(l, entry).path) {
			x.fail("the loop at %s may go round where the original has none", e.place)
		}
		return
	}
	pieces := x.match(e)
	pieces = slices.DeleteFunc(pieces, func(p piece) bool { return len(pieces) > 1 && x.never(p.where) })
	if len(pieces) == 0 {
		return
	}
	if len(pieces) > 1 {
		x.fail("the loop at %s stands for several of the original", e.place)
	}
	c, outer := pieces[0].loop, x.loop
	entry.path, x.loop = x.path, c
	guesses := x.guesses(l, entry, c)
	start := x.mark(l)
	for {
		during := edge{state{entry.path, c.during.heap}, x.guessed(guesses, entry, c)}
		next := x.trip(l, during)
		if next.path == term.False {
			break
		}
		if x.confirm(guesses, during, next, c) {
			x.match(x.loopEvent(l, nextTrip, next, c))
			break
		}
		x.rewind(l, start)
	}
	x.loop = outer
}

// runsStraight executes a loop as one that never goes round. If it may, that is undone.
func (x *executor) runsStraight(l *loop, entry edge) (straight bool) {
	start, saved, solving := x.mark(l), *x, x.solving
	x.solving = nil
	defer func() {
		x.solving = solving
		r := recover()
		_, failed := r.(*stop)
		if r != nil && !failed {
			panic(r)
		}
		if !straight {
			*x = saved
			x.rewind(l, start)
			for _, node := range l.nodes {
				x.frame.incoming[node] = nil
			}
		}
	}()
	return x.Impossible(x.trip(l, entry).path)
}

func (x *executor) loopComesNext(path term.Cond) bool {
	for _, e := range x.openEvents() {
		x.Spend(1)
		both := x.And(path, e.open)
		if both == path || !x.never(both) {
			return e.label == enterLoop
		}
	}
	return false
}

// guesses lists, for each value that a loop carries, what it may be, the likeliest first.
func (x *executor) guesses(l *loop, entry edge, c *cut) [][]int {
	fr := x.frame
	outlines := make([]uint64, len(c.phis))
	byID, byEntry := map[int64]int{}, map[*term.Term][]int{}
	for i, phi := range c.phis {
		outlines[i] = c.shape.outline(phi.Dst, 0, outlineDepth)
		byID[c.shape.Func.ValueID(phi.Dst)] = i
		byEntry[c.entry.values[i]] = append(byEntry[c.entry.values[i]], i)
	}
	guesses := make([][]int, len(entry.values))
	taken := make([]bool, len(c.entry.values))
	for i, phi := range l.phis {
		namesake, named := byID[fr.Func.ValueID(phi.Dst)]
		if named && x.idsSurvive && x.provesQuietly(entry.path, entry.values[i], c.entry.values[namesake]) {
			guesses[i], taken[namesake] = []int{namesake}, true
		}
	}
	for i, phi := range l.phis {
		if guesses[i] != nil {
			continue
		}
		likely := slices.Clone(byEntry[entry.values[i]])
		for j := 0; j < len(c.phis) && len(likely) == 0; j++ {
			if x.provesQuietly(entry.path, entry.values[i], c.entry.values[j]) {
				likely = append(likely, byEntry[c.entry.values[j]]...)
			}
		}
		x.Spend(len(likely))
		likely = slices.DeleteFunc(likely, func(j int) bool { return !x.provesQuietly(entry.path, entry.values[i], c.entry.values[j]) })
		outline := fr.outline(phi.Dst, 0, outlineDepth)
		unlikeliness := func(j int) int {
			return 4*count(c.shape.isNeeded(c.phis[j].Dst) != fr.isNeeded(phi.Dst)) + 2*count(outlines[j] != outline) + count(taken[j])
		}
		slices.SortStableFunc(likely, func(a, b int) int { return cmp.Compare(unlikeliness(a), unlikeliness(b)) })
		if len(likely) > 0 {
			taken[likely[0]] = true
		}
		guesses[i] = likely
	}
	which, itsWhich := len(l.phis), len(c.phis)
	if len(l.entries) > 1 && x.Equal(entry.path, entry.values[which], c.entry.values[itsWhich]) {
		guesses[which] = []int{itsWhich}
	}
	for i := range guesses {
		guesses[i] = append(guesses[i], staysTheSame, isItsOwn)
	}
	return guesses
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (x *executor) guessed(guesses [][]int, entry edge, c *cut) []*term.Term {
	values := make([]*term.Term, len(guesses))
	for i, guess := range guesses {
		switch {
		case guess[0] == staysTheSame:
			values[i] = entry.values[i]
		case guess[0] != isItsOwn:
			values[i] = c.during.values[guess[0]]
		case i == len(guesses)-1:
			values[i] = x.Variable(entry.values[i].Types, 0, term.AnyInt) // the number of the entry
		default:
			values[i] = x.Variable(term.Values, term.AnySite, term.AnyInt)
		}
	}
	return values
}

// confirm reports whether a trip keeps all the guesses true, and drops those that it may not.
func (x *executor) confirm(guesses [][]int, during, next edge, c *cut) bool {
	confirmed := true
	for i, guess := range guesses {
		holds := true
		switch guess[0] {
		case isItsOwn:
		case staysTheSame:
			holds = x.provesQuietly(next.path, next.values[i], during.values[i])
		default:
			holds = c.next.path != term.False && x.provesQuietly(next.path, next.values[i], c.next.values[guess[0]])
		}
		if !holds {
			guesses[i], confirmed = guess[1:], false
		}
	}
	return confirmed
}
