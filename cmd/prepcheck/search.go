package main

import (
	"errors"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/prepcheck/prepcheck/fuzz"
)

// shareFlag is --search.
type shareFlag struct{ share *fuzz.Share }

func registerSearch(flags *pflag.FlagSet, share *fuzz.Share) {
	flags.Var(shareFlag{share}, "search", "the share of programs that come from the search near what the optimizer changed; 0 for none")
}

func (shareFlag) Type() string { return "percent" }

func (f shareFlag) String() string {
	if *f.share == 0 {
		return "auto"
	}
	return strconv.Itoa(int(max(*f.share, 0)))
}

func (f shareFlag) Set(text string) error {
	percent, err := strconv.Atoi(text)
	switch {
	case text == "auto":
		*f.share = 0
	case err != nil || percent < 0 || percent > 100:
		return errors.New("give a number from 0 to 100, or auto")
	case percent == 0:
		*f.share = fuzz.NoSearch
	default:
		*f.share = fuzz.Share(percent)
	}
	return nil
}
