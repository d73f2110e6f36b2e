; The usual case of the hooks that run most, for an optimized twin to inline. All else goes to the
; runtime's own.

%block = type { i64, i64, i64, ptr } ; start, readable, writable, shadow

declare void @lowerdeck.check.guard(i64, i64, i64, i64, i64)
declare i64 @lowerdeck.check.poison(i64, i64, i64, i64)
declare void @lowerdeck.check.use(i64, i64)
declare ptr @lowerdeck.check.spoil(i64, ptr)
declare ptr @lowerdeck.check.find(ptr, i64)
declare ptr @lowerdeck.check.read(ptr, i64, i64, i64)
declare ptr @lowerdeck.check.write(ptr, i64, i64, i64)

define linkonce_odr void @lowerdeck.quick.guard(i64 %fails, i64 %site, i64 %a, i64 %b, i64 %c) #0 {
  %holds = icmp eq i64 %fails, 0
  br i1 %holds, label %usual, label %rare
usual:
  ret void
rare:
  call void @lowerdeck.check.guard(i64 1, i64 %site, i64 %a, i64 %b, i64 %c) cold
  unreachable
}

define linkonce_odr i64 @lowerdeck.quick.poison(i64 %is, i64 %site, i64 %a, i64 %b) #0 {
  %good = icmp eq i64 %is, 0
  br i1 %good, label %usual, label %rare
usual:
  ret i64 0
rare:
  %tag = call i64 @lowerdeck.check.poison(i64 1, i64 %site, i64 %a, i64 %b) #1
  ret i64 %tag
}

define linkonce_odr void @lowerdeck.quick.use(i64 %shadow, i64 %site) #0 {
  %good = icmp eq i64 %shadow, 0
  br i1 %good, label %usual, label %rare
usual:
  ret void
rare:
  call void @lowerdeck.check.use(i64 %shadow, i64 %site) cold
  unreachable
}

define linkonce_odr ptr @lowerdeck.quick.spoil(i64 %shadow, ptr %block) #0 {
  %good = icmp eq i64 %shadow, 0
  br i1 %good, label %usual, label %rare
usual:
  ret ptr %block
rare:
  %bad = call ptr @lowerdeck.check.spoil(i64 %shadow, ptr %block) #1
  ret ptr %bad
}

define linkonce_odr ptr @lowerdeck.quick.find(ptr %block, i64 %at) #0 {
  %known = icmp ne ptr %block, null
  br i1 %known, label %usual, label %rare
usual:
  ret ptr %block
rare:
  %found = call ptr @lowerdeck.check.find(ptr null, i64 %at)
  ret ptr %found
}

; Whether the bytes are in the block, by one of its two sizes, and if so where their shadow is.
define internal { i1, ptr } @reach(ptr %block, i64 %at, i64 %bytes, i64 %field) #0 {
  %start = load i64, ptr %block, !invariant.load !{}
  %where = getelementptr i64, ptr %block, i64 %field
  %size = load i64, ptr %where
  %offset = sub i64 %at, %start
  %less = sub i64 %bytes, 1
  %room = call i64 @llvm.usub.sat.i64(i64 %size, i64 %less)
  %inside = icmp ult i64 %offset, %room
  %last = getelementptr %block, ptr %block, i64 0, i32 3
  %all = load ptr, ptr %last, !invariant.load !{}
  %shadow = getelementptr i8, ptr %all, i64 %offset
  %half = insertvalue { i1, ptr } poison, i1 %inside, 0
  %both = insertvalue { i1, ptr } %half, ptr %shadow, 1
  ret { i1, ptr } %both
}

define linkonce_odr ptr @lowerdeck.quick.write(ptr %block, i64 %at, i64 %bytes, i64 %site) #0 {
  %reached = call { i1, ptr } @reach(ptr %block, i64 %at, i64 %bytes, i64 2)
  %inside = extractvalue { i1, ptr } %reached, 0
  br i1 %inside, label %usual, label %rare
usual:
  %shadow = extractvalue { i1, ptr } %reached, 1
  ret ptr %shadow
rare:
  %other = call ptr @lowerdeck.check.write(ptr %block, i64 %at, i64 %bytes, i64 %site) cold
  ret ptr %other
}

attributes #0 = { alwaysinline }
attributes #1 = { cold memory(inaccessiblemem: readwrite) nounwind willreturn }

; For each size of read.
define linkonce_odr ptr @lowerdeck.quick.read.$BYTES(ptr %block, i64 %at, i64 %n, i64 %site) #0 {
  %reached = call { i1, ptr } @reach(ptr %block, i64 %at, i64 %n, i64 1)
  %inside = extractvalue { i1, ptr } %reached, 0
  br i1 %inside, label %look, label %rare
look:
  %shadow = extractvalue { i1, ptr } %reached, 1
  %tags = load i$BITS, ptr %shadow, align 1
  %good = icmp eq i$BITS %tags, 0
  br i1 %good, label %usual, label %rare
usual:
  ret ptr %shadow
rare:
  %other = call ptr @lowerdeck.check.read(ptr %block, i64 %at, i64 %n, i64 %site) cold
  ret ptr %other
}
