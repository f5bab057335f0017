-- An error inside the scanner leaves nothing behind for the next statement to trip over.
select U&'\0000';
selec 1;
select U&'caf\00';
selec 2;
select U&"\+FFFFFF";
selec 3;
select E'\uD800x';
selec 4;
select E'\U00000000';
selec 5;
select U&'a' uescape '+';
select 'fine';
