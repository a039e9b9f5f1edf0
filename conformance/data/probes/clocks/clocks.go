// Package clocks prices formatting and rounding times.
package clocks

import "time"

var (
	now  = time.Now()
	utc  = now.UTC()
	room = make([]byte, 0, 64)
)

func ProbeRound() int        { return int(now.Round(0).Unix() & 0) }
func ProbeTruncate() int     { return int(now.Truncate(time.Millisecond).Add(time.Second).Unix() & 0) }
func ProbeFormatLocal() int  { return len(now.AppendFormat(room, time.RFC3339Nano)) & 0 }
func ProbeFormatUTC() int    { return len(utc.AppendFormat(room, time.RFC3339Nano)) & 0 }
func ProbeFormatLayout() int { return len(utc.AppendFormat(room, "2006-01-02 15:04")) }
func ProbeDuration() int     { return len((1500 * time.Millisecond).String()) }
