# A change of a row type waits for a table that is being made with it.

setup
{
  create table shape (id int, weight int);
  create table other (id int);
}

teardown
{
  drop table if exists holder, other, shape cascade;
}

session s1
step create1 { begin; create table holder as select array['(1,2000000)'::shape] as shapes; }
step retype1 { begin; alter table shape alter weight type text; }
step nest1 { begin; alter table shape add nested other; }
step commit1 { commit; }
step read1 { select shapes, (shapes[1]).weight from holder; }

session s2
step retype2 { alter table shape alter weight type text; }
step widen2 { alter table shape add extra int; }
step create2 { create table holder (shapes shape[]); insert into holder values (array['(1,2)'::shape]); }
step fill2 { create table holder as select array['(1,2)'::shape] as shapes; }
step nest2 { alter table other add nested shape; }

permutation create1 retype2 commit1 read1
permutation create1 widen2 commit1 read1
permutation retype1 create2 commit1 read1
permutation retype1 fill2 commit1 read1
permutation nest1 nest2 commit1
