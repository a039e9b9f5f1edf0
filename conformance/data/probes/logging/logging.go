// Package logging prices log/slog's text handler, and contexts with deadlines.
package logging

import (
	"context"
	"io"
	"log/slog"
	"time"
)

var (
	handler slog.Handler = slog.NewTextHandler(io.Discard, nil)
	untimed              = slog.NewRecord(time.Time{}, slog.LevelInfo, "msg", 0)
	timed                = slog.NewRecord(time.Now(), slog.LevelInfo, "msg", 0)
	filled               = withAttributes()
	none                 = context.Background()
)

func withAttributes() slog.Record {
	r := slog.NewRecord(time.Time{}, slog.LevelInfo, "msg", 0)
	for i := 0; i < 10; i++ {
		r.AddAttrs(slog.Int("x = y", i))
	}
	return r
}

func nothing() {}

func ProbeUntimed() int    { handler.Handle(none, untimed); return 1 }
func ProbeTimed() int      { handler.Handle(none, timed); return 1 }
func ProbeAttributes() int { handler.Handle(none, filled); return 1 }
func ProbeAfterFunc() int  { time.AfterFunc(time.Hour, nothing); return 1 }
func ProbeStopped() int    { time.AfterFunc(time.Hour, nothing).Stop(); return 1 }
func ProbeTimeout() int    { _, cancel := context.WithTimeout(none, time.Hour); cancel(); return 1 }
