// Reflection reads, writes and copies arrays, whether they are inline or headers.
package main

import (
	"encoding/json"
	"fmt"
	"reflect"
)

type Row [3]int

type Table struct {
	Name string
	Grid [2][2]int8
	Row  Row
	Tail *[2]string
}

func main() {
	made := reflect.New(reflect.TypeOf(Table{}))
	made.Elem().Field(1).Index(1).Index(0).SetInt(7)
	made.Elem().FieldByName("Row").Index(2).SetInt(9)
	table := made.Interface().(*Table)
	fmt.Println(table.Grid[1][0], table.Row[2], len(table.Grid[0]))
	fmt.Printf("%v %+v %#v\n", *table, *table, table.Row)
	fmt.Println(made.Type().Elem().Size(), made.Type().Elem().Field(2).Offset)

	var decoded Table
	err := json.Unmarshal([]byte(`{"Name":"t","Grid":[[1,2],[3,4]],"Row":[5,6,7],"Tail":["a","b"]}`), &decoded)
	encoded, _ := json.Marshal(decoded)
	fmt.Println(err, string(encoded))
	fmt.Println(reflect.DeepEqual(decoded, *table), reflect.DeepEqual(Row{}, reflect.Zero(reflect.TypeOf(Row{})).Interface()))
	fmt.Println(reflect.ValueOf(&decoded.Row).Elem().Slice(1, 3).Interface())
}
