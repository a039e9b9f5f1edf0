package testing

// go2cs declares these on T and B themselves. Promoted from common, each call would be billed a box for that field.
// A method that never returns needs no twin, since a measurement that calls it is no bill.

func (t *T) Cleanup(f func())                  { t.common.Cleanup(f) }
func (t *T) Error(args ...any)                 { t.common.Error(args...) }
func (t *T) Errorf(format string, args ...any) { t.common.Errorf(format, args...) }
func (t *T) Fail()                             { t.common.Fail() }
func (t *T) Failed() bool                      { return t.common.Failed() }
func (t *T) Helper()                           { t.markHelper() }
func (t *T) Log(args ...any)                   { t.common.Log(args...) }
func (t *T) Logf(format string, args ...any)   { t.common.Logf(format, args...) }
func (t *T) Name() string                      { return t.common.Name() }
func (t *T) Setenv(key, value string)          { t.common.Setenv(key, value) }
func (t *T) Skipped() bool                     { return t.common.Skipped() }
func (t *T) TempDir() string                   { return t.common.TempDir() }

func (b *B) Cleanup(f func())                  { b.common.Cleanup(f) }
func (b *B) Error(args ...any)                 { b.common.Error(args...) }
func (b *B) Errorf(format string, args ...any) { b.common.Errorf(format, args...) }
func (b *B) Fail()                             { b.common.Fail() }
func (b *B) Failed() bool                      { return b.common.Failed() }
func (b *B) Helper()                           { b.markHelper() }
func (b *B) Log(args ...any)                   { b.common.Log(args...) }
func (b *B) Logf(format string, args ...any)   { b.common.Logf(format, args...) }
func (b *B) Name() string                      { return b.common.Name() }
func (b *B) Setenv(key, value string)          { b.common.Setenv(key, value) }
func (b *B) Skipped() bool                     { return b.common.Skipped() }
func (b *B) TempDir() string                   { return b.common.TempDir() }
