;; Names for what the patches use in NumPy 2.6.0's _multiarray_umath, which ships without names.
;; Each was found in the output of `wasm-objdump -d`, by the strings and functions that it uses or
;; by its place in the PyArray_API table. The patches cite files in numpy/_core/src.

(define $imported_functions 653)

;; Imported functions
(define
  $PyObject_Vectorcall 16
  $PyErr_Clear 24
  $memchr 57
  $PyFloat_AsDouble 151
  $strcmp 219
  $PyDict_GetItemString 236)

;; NumPy's functions
(define
  $__wasm_apply_data_relocs 654
  $PyObject_TypeCheck 657
  $PyArray_DescrFromType 664
  $Py_XDECREF 699
  $longlong_true_divide 3461
  $double_add 3507
  $double_subtract 3508
  $double_multiply 3509
  $double_power 3512
  $double_true_divide 3520
  $discover_descriptor_from_pylong 3572
  $int_default_descriptor 3573
  $int_common_dtype 3574
  $npy_default_get_strided_loop 3656
  $PyArray_DTypeFromObject 3742
  $PyArray_CanCastTypeTo 3779
  $PyArray_CanCastArrayTo 3783
  $PyArray_ArangeObj 3899
  $_convert_from_any 3987
  $_convert_from_str 3994
  $PyArray_InnerProduct 4434
  $matrix_product 4435
  $PyArray_Correlate2 4439
  $PyArray_Correlate 4441
  $array_vdot 4478
  $_multiarray_umath_exec 4507
  $PyArray_Scalar 4676
  $npy_gil_error 5518
  $ufunc_loop_matches 5575
  $PyUFunc_GiveFloatingpointErrors 5641
  $call_cached_loop 5649
  $ufunc_generic_fastcall 5667
  $mark_pyscalar_operand 5681
  $reducelike_promote_and_resolve 5699)

;; Globals. Those after the first three hold the address of the C variable.
(define
  $__memory_base 0
  $__stack_pointer 1
  $__table_base 2
  $PyExc_OverflowError 15
  $npy__wasm_fenv_flags 28
  $_Intp_dtype 270
  $_LongLong_dtype 272
  $_ULongLong_dtype 300)

;; Addresses, from $__memory_base
(define
  $PyDoubleArrType_Type 367508
  $PyArray_Type 381940)

;; The type of a PyArrayMethod_StridedLoop, and the length of NumPy's own part of the table
(define $StridedLoop 0 $table_size 5790)

;; Fields of structs
(define
  $object.type 4
  $scalar.obval 8
  $array.descr 28
  $descr.byteorder 14 $descr.type_num 16
  $dtype.singleton 468 $dtype.type_num 472
  $ufunc.nin 8 $ufunc.nargs 16 $ufunc.ntypes 32 $ufunc.types 44 $ufunc.core_enabled 64
  $ufunc.dict 92
  $context.caller 0 $context.method 4 $context.descriptors 8
  $method.name 8 $method.nin 12 $method.flags 24 $method.strided_loop 48
  $method.cached_loop 116)

;; Constants. NPY_INTP and NPY_INT32 are both NPY_LONG on this platform.
(define
  $NPY_INT 5 $NPY_UINT 6 $NPY_LONG 7 $NPY_ULONG 8 $NPY_LONGLONG 9 $NPY_DOUBLE 12
  $NPY_SAFE_CASTING 2
  $NPY_METH_NO_FLOATINGPOINT_ERRORS 2
  $FE_INVALID 1 $FE_DIVBYZERO 2 $FE_OVERFLOW 4
  $NPY_FPE_INVALID 8)

(func $address (param $offset i32) (result i32)
  (i32.add (global.get $__memory_base) (local.get $offset)))

(func $is_array (param $object i32) (result i32)
  (call $PyObject_TypeCheck (local.get $object) (call $address (i32.const $PyArray_Type))))

;; items[at], in an array of pointers or of npy_intp
(func $item (param $items i32) (param $at i32) (result i32)
  (i32.load (i32.add (local.get $items) (i32.mul (local.get $at) (i32.const 4)))))

;; context->descriptors[at]->type_num
(func $operand_type (param $context i32) (param $at i32) (result i32)
  (i32.load offset=$descr.type_num
    (call $item (i32.load offset=$context.descriptors (local.get $context)) (local.get $at))))
