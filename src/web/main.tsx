document.body.append('threadtap');
