package jstat

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	pb "govm/proto/govmv1"
	"govm/tools/command"
)

type schedule struct {
	interval time.Duration
	// count is no limit if it is 0 or less.
	count int
	// headerEvery is 0 for one header, and negative for none.
	headerEvery int
}

func parseSchedule(call *command.Call) (s schedule, err error) {
	args := call.Args()
	if args.Len() < 1 || args.Len() > 3 {
		return s, command.Usagef("give a VMID, and at most an interval and a count")
	}
	if s.headerEvery, err = strconv.Atoi(cmp.Or(call.String("h"), "0")); err != nil {
		return s, command.Usagef("-h takes a number of rows, not %q", call.String("h"))
	}
	if args.Len() == 1 {
		s.count = 1
		return s, nil
	}
	digits, unit := strings.TrimSuffix(args.Get(1), "ms"), time.Millisecond
	if whole, ok := strings.CutSuffix(digits, "s"); ok {
		digits, unit = whole, time.Second
	}
	number, err := strconv.ParseInt(digits, 10, 32)
	if err != nil || number <= 0 {
		return s, command.Usagef("%q is not an interval such as 250, 250ms or 2s", args.Get(1))
	}
	s.interval = time.Duration(number) * unit
	if s.count, err = strconv.Atoi(cmp.Or(args.Get(2), "0")); err != nil {
		return s, command.Usagef("%q is not a count", args.Get(2))
	}
	return s, nil
}

// plain prints the JDK's text.
func (s schedule) plain(call *command.Call, format layout) printer {
	rows := 0
	return func(sample *pb.Counters) error {
		header, body := format(sample)
		if rows == 0 && s.headerEvery >= 0 || s.headerEvery > 0 && rows%s.headerEvery == 0 {
			body = header + body
		}
		rows++
		return call.Print([]byte(body))
	}
}
